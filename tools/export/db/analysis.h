/* analysis.h - the tables of analysis.db, and those of msprof-analyze's cluster_analysis.db. */
#ifndef EXPORT_DB_ANALYSIS_H
#define EXPORT_DB_ANALYSIS_H

#define CLUSTER_STEPS "ClusterStepTraceTime"
#define CLUSTER_TIMES "ClusterCommunicationTime|ClusterCommAnalyzerTime"
#define CLUSTER_SIZES "ClusterCommunicationBandwidth|ClusterCommAnalyzerBandwidth"
#define CLUSTER_MATRIX "ClusterCommunicationMatrix|ClusterCommAnalyzerMatrix"
#define CLUSTER_TABLES CLUSTER_STEPS "|" CLUSTER_TIMES "|" CLUSTER_MATRIX

#endif
